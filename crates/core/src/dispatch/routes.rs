use std::sync::Arc;

use crate::decision::Use;
use crate::message::ScopeInfo;
use crate::provider::Provider;
use crate::scope::{Cover, Role};

/// A provider's position in [`Routes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProviderId(pub(super) usize);

/// Providers in order, each standing in for the one before.
pub type Chain = Arc<[ProviderId]>;

/// An engine's providers, and which of them serves each use.
#[derive(Clone, Default)]
pub struct Routes {
    providers: Vec<(Arc<str>, Arc<dyn Provider>)>,
    chains: [Chain; Use::ALL.len()],
    named: Vec<(String, Chain)>,
}

impl Routes {
    /// Adds a provider under the name that history is to show.
    pub fn add(&mut self, name: &str, provider: Arc<dyn Provider>) -> ProviderId {
        self.providers.push((name.into(), provider));
        ProviderId(self.providers.len() - 1)
    }

    /// The provider added under `name`.
    pub fn find(&self, name: &str) -> Option<ProviderId> {
        self.providers.iter().position(|(known, _)| &**known == name).map(ProviderId)
    }

    /// Has these providers serve a use, each standing in for the one before.
    pub fn serve(&mut self, used_for: Use, chain: Chain) {
        self.chains[used_for as usize] = chain;
    }

    /// Offers a chain for scopes to switch to.
    pub fn offer(&mut self, name: String, chain: Chain) {
        self.named.push((name, chain));
    }

    /// The chain offered under `name`.
    pub fn named(&self, name: &str) -> Option<Chain> {
        self.named.iter().find(|(known, _)| known == name).map(|(_, chain)| chain.clone())
    }

    /// The names of the chains on offer.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.named.iter().map(|(name, _)| name.as_str())
    }

    /// The providers that serve a use, first choice first.
    pub fn serving(&self, used_for: Use) -> impl Iterator<Item = &dyn Provider> {
        self.chains[used_for as usize].iter().map(|id| self.provider(*id))
    }

    /// The name of a use's first choice.
    pub fn first_name(&self, used_for: Use) -> Option<Arc<str>> {
        self.chains[used_for as usize].first().map(|id| self.name(*id))
    }

    /// Every provider.
    pub fn all(&self) -> impl Iterator<Item = &dyn Provider> {
        self.providers.iter().map(|(_, provider)| &**provider)
    }

    /// One provider.
    pub fn provider(&self, id: ProviderId) -> &dyn Provider {
        &*self.providers[id.0].1
    }

    pub(super) fn name(&self, id: ProviderId) -> Arc<str> {
        self.providers[id.0].0.clone()
    }

    /// The understudy among the providers that serve a use in one scope, if there is one.
    pub fn cover(&self, used_for: Use, scope: &ScopeInfo) -> Option<Cover> {
        let chain = self.chain(used_for, scope);
        let at = chain.iter().position(|id| self.provider(*id).at_once().is_some())?;
        let (name, provider) = self.providers[chain[at].0].clone();
        let role = match (at, chain.len()) {
            (0, 1) => Role::Alone,
            (0, _) => Role::InFront,
            _ => Role::Behind,
        };
        Some(Cover { name, provider, role })
    }

    /// The same providers less the understudy, which the worker never calls.
    pub(super) fn called(&self, used_for: Use, scope: &ScopeInfo) -> Vec<ProviderId> {
        self.chain(used_for, scope)
            .iter()
            .copied()
            .filter(|id| self.provider(*id).at_once().is_none())
            .collect()
    }

    /// The providers that serve a use in one scope.
    pub fn chain<'a>(&'a self, used_for: Use, scope: &'a ScopeInfo) -> &'a [ProviderId] {
        scope.routes[used_for as usize].as_ref().unwrap_or(&self.chains[used_for as usize])
    }
}
