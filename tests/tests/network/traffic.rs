//! Bytes to a client stay within their budget.

use snake_tests::traffic::{bytes_per_second, bytes_per_second_in_party};

#[tokio::test(start_paused = true)]
async fn eight_snakes_take_at_most_1500_bytes_a_second_whole_and_500_as_changes() {
    for first_to in [None, Some(3)] {
        assert!(bytes_per_second(8, 40, first_to, false).await <= 1_500.0);
        assert!(bytes_per_second(8, 40, first_to, true).await <= 500.0);
    }
}

#[tokio::test(start_paused = true)]
async fn a_hundred_snakes_take_at_most_20000_bytes_a_second_whole_and_2000_as_changes() {
    assert!(bytes_per_second(100, 150, None, false).await <= 20_000.0);
    assert!(bytes_per_second(100, 150, None, true).await <= 2_000.0);
}

#[tokio::test(start_paused = true)]
async fn a_party_of_eight_takes_under_400_bytes_a_second() {
    for seed in 0..3 {
        let rate = bytes_per_second_in_party(seed).await;
        println!("{rate:.0} bytes a second");
        assert!(rate < 400.0);
    }
}
