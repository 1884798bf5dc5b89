//! `/metrics` and `/healthz`. Every label is one of a fixed list, so none holds a user's text.

use std::{fmt, net::SocketAddr, sync::Arc, time::Duration};

use axum::{
    Router,
    extract::State,
    http::{StatusCode, header::CONTENT_TYPE},
    response::IntoResponse,
    routing::get,
};
use prometheus_client::{
    collector::Collector,
    encoding::{DescriptorEncoder, EncodeMetric, NoLabelSet, text::encode},
    metrics::{MetricType, counter::ConstCounter, gauge::ConstGauge},
    registry::Registry,
};
use snake_engine::{
    Engine, Via,
    admission::ConnectionLimiter,
    stats::{LATENESS_BOUNDS_MS, RefusalKind},
};
use snake_host::Listener;
use snake_web::http;
use strum::VariantArray;
use tokio::time::timeout;

const MAX_CONNECTIONS: u32 = 64;
const MAX_PER_ADDRESS: u32 = 8;
/// A server whose ticks have stopped for this long is not healthy.
const HEALTH_TIMEOUT: Duration = Duration::from_secs(1);
const FORMAT: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub struct MetricsListener(Listener);

impl MetricsListener {
    pub fn bind(address: SocketAddr) -> anyhow::Result<Self> {
        let service = http::service("--metrics");
        Listener::bind(address.ip().into(), address.port(), service).map(Self)
    }

    pub fn address(&self) -> SocketAddr {
        self.0.address()
    }

    pub async fn run(self, engine: Arc<Engine>, stop: impl Future<Output = ()>) {
        let routes = Router::new()
            .route("/metrics", get(metrics))
            .route("/healthz", get(health))
            .with_state(engine);
        let connections = ConnectionLimiter::new(MAX_CONNECTIONS, MAX_PER_ADDRESS);
        let serve = |stream, from| {
            let permit = connections.try_acquire(from);
            tokio::spawn(http::serve(stream, routes.clone(), permit));
        };
        self.0.run(stop, serve).await;
    }
}

async fn health(State(engine): State<Arc<Engine>>) -> impl IntoResponse {
    match timeout(HEALTH_TIMEOUT, engine.ping()).await {
        Ok(()) => (StatusCode::OK, "ok\n"),
        Err(_) => (StatusCode::SERVICE_UNAVAILABLE, "ticks have stalled\n"),
    }
}

async fn metrics(State(engine): State<Arc<Engine>>) -> impl IntoResponse {
    let mut registry = Registry::with_prefix("snake");
    registry.register_collector(Box::new(Metrics(engine)));
    let mut text = String::new();
    match encode(&mut text, &registry) {
        Ok(()) => Ok(([(CONTENT_TYPE, FORMAT)], text)),
        Err(fmt::Error) => Err(StatusCode::INTERNAL_SERVER_ERROR),
    }
}

/// Reads the engine's own counts when it is asked. The library adds `_total` to a counter's name.
struct Metrics(Arc<Engine>);

impl fmt::Debug for Metrics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Metrics")
    }
}

impl Collector for Metrics {
    fn encode(&self, mut out: DescriptorEncoder) -> fmt::Result {
        let engine = &self.0;
        self.clients(&mut out)?;
        let rooms = ConstGauge::new(engine.rooms() as i64);
        single(&mut out, "rooms", "Rooms that are open", rooms)?;
        self.lateness(&mut out)?;

        let skipped = ConstCounter::new(engine.stats().frames_skipped.get());
        let help = "Frames that a client was too far behind to be sent";
        single(&mut out, "frames_skipped", help, skipped)?;
        self.refusals(&mut out)?;

        let failed = ConstCounter::new(engine.failed_writes());
        let help = "Writes of scores, matches, bans or saved games that failed";
        single(&mut out, "disk_write_failures", help, failed)
    }
}

fn single(
    out: &mut DescriptorEncoder,
    name: &str,
    help: &str,
    value: impl EncodeMetric,
) -> fmt::Result {
    value.encode(out.encode_descriptor(name, help, None, value.metric_type())?)
}

impl Metrics {
    fn clients(&self, out: &mut DescriptorEncoder) -> fmt::Result {
        let help = "Players and spectators in rooms, by door";
        let mut metric = out.encode_descriptor("clients", help, None, MetricType::Gauge)?;
        for &via in Via::VARIANTS {
            let count = ConstGauge::new(self.0.clients(via) as i64);
            count.encode(metric.encode_family(&[("via", <&str>::from(via))])?)?;
        }
        Ok(())
    }

    fn refusals(&self, out: &mut DescriptorEncoder) -> fmt::Result {
        let help = "Connections that the server turned away or ended, by reason";
        let mut metric = out.encode_descriptor("refusals", help, None, MetricType::Counter)?;
        for &kind in RefusalKind::VARIANTS {
            let count = ConstCounter::new(self.0.stats().refusals(kind).get());
            count.encode(metric.encode_family(&[("reason", <&str>::from(kind))])?)?;
        }
        Ok(())
    }

    fn lateness(&self, out: &mut DescriptorEncoder) -> fmt::Result {
        let stats = self.0.stats();
        let bounds = LATENESS_BOUNDS_MS.map(|ms| ms as f64 / 1e3);
        let mut buckets = Vec::new();
        for (index, counter) in stats.beats_by_lateness.iter().enumerate() {
            let bound = bounds.get(index).copied().unwrap_or(f64::INFINITY);
            buckets.push((bound, counter.get()));
        }
        let count = buckets.iter().map(|(_, count)| count).sum();
        let sum = stats.total_lateness_us.get() as f64 / 1e6;

        let help = "How long after its time each room's tick or heartbeat began";
        out.encode_descriptor("tick_lateness_seconds", help, None, MetricType::Histogram)?
            .encode_histogram::<NoLabelSet>(sum, count, &buckets, None)
    }
}
