//! The links that one screen has at once.

use std::{collections::BTreeMap, future::pending};

use futures_util::future::{join_all, select_all};
use snake_protocol::{Intent, Join};

use super::{endpoint::Endpoint, handle::Link, task::Event};

/// Tells apart the links that one screen has had. The first has the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct LinkId(pub u32);

#[derive(Default)]
pub struct Links(BTreeMap<LinkId, Link>);

impl Links {
    pub fn insert(&mut self, id: LinkId, link: Link) {
        self.0.insert(id, link);
    }

    pub fn open_if_missing(&mut self, id: LinkId, endpoint: &Endpoint, join: &Join) {
        let start = || Link::start(endpoint.clone(), join.clone());
        self.0.entry(id).or_insert_with(start);
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The others are gone at once. The result waits for their servers to hear of it.
    pub fn keep_only(&mut self, ids: &[LinkId]) -> impl Future<Output = ()> + use<> {
        let unwanted = self.0.extract_if(.., |id, _| !ids.contains(id));
        let leaving = join_all(unwanted.map(|(_, link)| link.leave()));
        async { _ = leaving.await }
    }

    pub fn send(&self, id: LinkId, intent: Intent) {
        if let Some(link) = self.0.get(&id) {
            link.send(intent);
        }
    }

    /// Never ready if there are none. Loses nothing if it is cancelled.
    pub async fn next(&mut self) -> (LinkId, Event) {
        if self.0.is_empty() {
            return pending().await;
        }
        let links = self.0.iter_mut();
        let events = links.map(|(&id, link)| Box::pin(async move { (id, link.next().await) }));
        let (first, ..) = select_all(events).await;
        first
    }
}
