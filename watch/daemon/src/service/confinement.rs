//! What the service keeps. It asks NSS and starts `loginctl` for as long as it runs, so it must
//! be able to read and run whatever those need.

use mousedyn_confine::{Access, CapabilitySet, Confinement, Gap, Programs};
use mousedyn_system::unlocks;

use super::{profiles, status};

const PATHS: [(&str, Access); 5] = [
    ("/", Access::Run),
    ("/dev/null", Access::Use),
    (profiles::PATH, Access::Change),
    (status::FOLDER, Access::Change),
    (unlocks::HELD, Access::Change),
];

/// Call it before the first thread is started.
pub fn enter() -> Vec<Gap> {
    let confinement = Confinement {
        capabilities: CapabilitySet::empty(),
        paths: PATHS.map(|(path, access)| (path.into(), access)).into(),
        programs: Programs::Allowed,
    };
    confinement.apply()
}
