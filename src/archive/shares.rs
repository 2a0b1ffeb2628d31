//! Chooses the files that are unpacked from an archive of submissions that is past its budget.
//!
//! Whose each file is, is not known yet. So the budget is divided among the folders at every level,
//! and among the students whom a platform's file names identify, by max-min fairness: whoever needs
//! less than an equal share gets all that they need. That holds in any layout.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::budget::{Budget, Cost, Resource, STUDENT_LIMITS};
use crate::model::MIB;

/// A share smaller than this would be of no use, so some get this much and the rest get nothing.
const MIN_SHARE: Cost = Cost([MIB, 100, MIB]);
/// Of one owner's files in one folder that do not fit, this many are reported one by one.
const MAX_REPORTED_FILES: usize = 20;

/// How likely a file or folder is to be graded. The likeliest sorts first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relevance {
    NamesProblem,
    MayBeProgram,
    #[default]
    Other,
}

/// What the names in an archive of submissions mean.
pub trait Naming {
    /// Whether a file of this name, or all inside such a folder, is of no use.
    fn is_ignored(&self, name: &str) -> bool;
    /// The student whom a course platform's name for a file or folder identifies.
    fn owner(&self, name: &str) -> Option<String>;
    fn relevance(&self, path: &Path, size: u64) -> Relevance;
}

/// An entry that needs a part of the budget.
pub struct Claim {
    /// The entry's position in the archive.
    pub index: usize,
    pub path: PathBuf,
    pub is_folder: bool,
    pub cost: Cost,
}

/// Files that were left out because they did not fit.
#[derive(Clone, Copy, Debug)]
pub struct Shortage {
    pub bytes: u64,
    /// Someone whose files have more bytes than this is past the limit by themselves.
    pub own_limit_bytes: u64,
}

#[derive(Default)]
pub struct Allocation {
    /// The positions of the entries to unpack.
    pub granted: Vec<usize>,
    /// The files and folders that are left out, each with the limit that it is past.
    pub denied: Vec<(PathBuf, String, Shortage)>,
}

/// A folder, or the part of one that belongs to one student.
#[derive(Default)]
struct Share<'a> {
    /// It is `None` for a part of a folder, and for the root.
    folder: Option<PathBuf>,
    has_one_owner: bool,
    /// The entries that stand for the folder itself.
    folder_entries: Vec<usize>,
    inner: BTreeMap<String, Share<'a>>,
    files: Vec<(Relevance, &'a Claim)>,
    /// What `files` need.
    own_demand: Cost,
    demand: Cost,
    relevance: Relevance,
}

/// Decides which of the claims are met, and spends their cost.
pub fn allocate(claims: &[Claim], budget: &mut Budget, naming: &dyn Naming) -> Allocation {
    let mut root = Share::default();
    for claim in claims {
        root.insert(claim, naming);
    }
    let mut allocation = Allocation::default();
    root.measure(&mut allocation);
    root.grant(budget.remaining(), budget, &mut allocation);
    allocation
}

impl<'a> Share<'a> {
    fn insert(&mut self, claim: &'a Claim, naming: &dyn Naming) {
        let mut share = self;
        let depth = claim.path.iter().count();
        for (name, level) in claim.path.iter().zip(1..) {
            let name = name.to_string_lossy();
            if !share.has_one_owner
                && let Some(owner) = naming.owner(&name)
            {
                // No file name has a slash, so this key is no folder's.
                share = share.inner.entry(format!("/{owner}")).or_default();
                share.has_one_owner = true;
            }
            if level < depth || claim.is_folder {
                let has_one_owner = share.has_one_owner;
                share = share.inner.entry(name.into()).or_insert_with(|| Share {
                    folder: Some(claim.path.iter().take(level).collect()),
                    has_one_owner,
                    ..Share::default()
                });
            }
        }
        if claim.is_folder {
            share.folder_entries.push(claim.index);
        } else {
            let relevance = naming.relevance(&claim.path, claim.cost[Resource::Bytes]);
            share.files.push((relevance, claim));
        }
    }

    /// Holds the files directly in each folder to one student's limits, so that most excess never
    /// competes with classmates, and adds up what remains. Plain bytes are exempt, since the folder
    /// may hold a file from each student.
    fn measure(&mut self, allocation: &mut Allocation) {
        let files = &mut self.files;
        files.sort_by_key(|&(relevance, claim)| (relevance, claim.cost[Resource::Bytes]));
        let mut limits = STUDENT_LIMITS;
        limits[Resource::Bytes] = u64::MAX;
        let own_limit_bytes = STUDENT_LIMITS[Resource::HighRatioBytes];
        let name_limit = |resource: Resource| resource.describe(limits) + " in one folder";
        self.own_demand = self.keep_files(limits, &name_limit, own_limit_bytes, allocation);
        self.relevance = self.files.first().map(|file| file.0).unwrap_or_default();
        self.demand = self.own_demand + self.folder_cost();
        for inner in self.inner.values_mut() {
            inner.measure(allocation);
            self.demand += inner.demand;
            self.relevance = self.relevance.min(inner.relevance);
        }
    }

    fn grant(&mut self, amount: Cost, budget: &mut Budget, allocation: &mut Allocation) {
        let limits = budget.limits;
        let name_limit = |resource: Resource| resource.describe(limits) + " in one archive";
        let own_limit_bytes = STUDENT_LIMITS[Resource::Bytes];
        if let Some(folder) = &self.folder
            && let Some(resource) = self.folder_cost().excess_over(amount)
        {
            let shortage = Shortage {
                bytes: self.demand[Resource::Bytes],
                own_limit_bytes,
            };
            let denied = (folder.clone(), name_limit(resource), shortage);
            return allocation.denied.push(denied);
        }
        let own_relevance = self.files.first().map(|file| file.0).unwrap_or_default();
        let mut demands = vec![(own_relevance, self.own_demand)];
        let inner = self.inner.values();
        demands.extend(inner.map(|inner| (inner.relevance, inner.demand)));
        let amounts = divide(amount.saturating_sub(self.folder_cost()), &demands);

        let cost = self.keep_files(amounts[0], &name_limit, own_limit_bytes, allocation);
        budget.spent += cost + self.folder_cost();
        let granted = &mut allocation.granted;
        granted.extend(self.files.iter().map(|(_, claim)| claim.index));
        granted.extend(&self.folder_entries);
        for (inner, &amount) in self.inner.values_mut().zip(&amounts[1..]) {
            inner.grant(amount, budget, allocation);
        }
    }

    fn folder_cost(&self) -> Cost {
        self.folder
            .as_ref()
            .map_or(Cost::default(), |_| Cost::ONE_ENTRY)
    }

    /// Keeps the files that fit into `amount`, in their order, and returns their cost.
    fn keep_files(
        &mut self,
        amount: Cost,
        name_limit: &dyn Fn(Resource) -> String,
        own_limit_bytes: u64,
        allocation: &mut Allocation,
    ) -> Cost {
        let is_crowded = self.files.len() as u64 > STUDENT_LIMITS[Resource::Entries];
        let (mut total, mut reported) = (Cost::default(), 0);
        self.files.retain(|&(relevance, claim)| {
            let Some(resource) = (total + claim.cost).excess_over(amount) else {
                total += claim.cost;
                return true;
            };
            let bytes = claim.cost[Resource::Bytes];
            // A file that may be all that a student handed in is always reported.
            let is_one_of_many =
                self.has_one_owner || (is_crowded && relevance == Relevance::Other);
            if is_one_of_many
                && reported >= MAX_REPORTED_FILES
                && let Some((_, _, last)) = allocation.denied.last_mut()
            {
                last.bytes = last.bytes.saturating_add(bytes);
                return false;
            }
            reported += 1;
            let shortage = Shortage {
                bytes,
                own_limit_bytes,
            };
            let denied = (claim.path.clone(), name_limit(resource), shortage);
            allocation.denied.push(denied);
            false
        });
        total
    }
}

/// Divides each resource among the demands, and returns the amounts in the same order.
fn divide(available: Cost, demands: &[(Relevance, Cost)]) -> Vec<Cost> {
    let mut amounts = vec![Cost::default(); demands.len()];
    for resource in Resource::ALL {
        let demand = |index: usize| demands[index].1[resource];
        let mut order = Vec::from_iter(0..demands.len());
        order.sort_by_key(|&index| demand(index));
        let sorted = order.iter().map(|&index| demand(index));
        let largest = largest_fair_share(available[resource], sorted).max(MIN_SHARE[resource]);
        order.sort_by_key(|&index| demands[index].0);
        let mut remaining = available[resource];
        for index in order {
            amounts[index][resource] = demand(index).min(largest).min(remaining);
            remaining -= amounts[index][resource];
        }
    }
    amounts
}

/// The most that any one may get, if all smaller demands are to be met in full.
fn largest_fair_share(mut available: u64, ascending: impl ExactSizeIterator<Item = u64>) -> u64 {
    let waiting = (1..=ascending.len() as u64).rev();
    for (demand, waiting) in ascending.zip(waiting) {
        if demand > available / waiting {
            return available / waiting;
        }
        available -= demand;
    }
    u64::MAX
}
