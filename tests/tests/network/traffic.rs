//! Bytes to a client stay within their budget.

use snake_tests::traffic::bytes_per_second;

#[tokio::test(start_paused = true)]
async fn eight_snakes_take_at_most_1500_bytes_a_second() {
    for first_to in [None, Some(3)] {
        assert!(bytes_per_second(8, 40, first_to).await <= 1_500.0);
    }
}

#[tokio::test(start_paused = true)]
async fn a_hundred_snakes_take_at_most_20000_bytes_a_second() {
    assert!(bytes_per_second(100, 150, None).await <= 20_000.0);
}
