//! χ² pruning. A fork whose children are all leaves is dropped unless its p-value is within the
//! significance level, and so on upwards. One grown tree therefore serves for every level.

use super::{Fork, Node};

/// For each node, the strictest level at which it is still a fork; infinite for a leaf.
///
/// A fork also goes once all its leaves would give its own class, since it then decides nothing.
pub(super) fn survival_levels(nodes: &[Node]) -> Vec<f64> {
    let mut levels = vec![f64::INFINITY; nodes.len()];
    for (at, node) in nodes.iter().enumerate().rev() {
        if let Some(fork) = &node.fork {
            let decides =
                nodes[fork.children.clone()].iter().any(|child| child.class != node.class);
            let own = if decides { fork.p_value } else { f64::INFINITY };
            levels[at] = levels[fork.children.clone()].iter().copied().fold(own, f64::min);
        }
    }
    levels
}

pub(super) fn prune(mut nodes: Vec<Node>, significance: f64) -> Vec<Node> {
    let levels = survival_levels(&nodes);
    let (mut order, mut kept) = (vec![0], Vec::new());
    while let Some(&at) = order.get(kept.len()) {
        let mut node = std::mem::take(&mut nodes[at]);
        node.fork = node.fork.filter(|_| levels[at] <= significance).map(|fork| {
            let first = order.len();
            order.extend(fork.children.clone());
            Fork { children: first..order.len(), ..fork }
        });
        kept.push(node);
    }
    kept
}
