//! Removals and rival enrollments between machines, case by case.

use mousedyn_flow::enroll::Error;
use mousedyn_flow::importing::Change;
use mousedyn_flow::merging::Merged;
use mousedyn_flow::store::Cause;
use mousedyn_model::device::Kind::{Mouse, Stick, Touchpad};

use crate::fake::Failing;
use crate::fake::machine::{By, Machine, NO_CODES, REPLACE};

/// Root has enrolled alice's mouse at the hub, with the date 100, and all three know it.
fn in_step() -> [Machine; 3] {
    let [hub, pc, laptop] = Machine::three();
    hub.enroll(By::Root, Mouse, "mouse", 100);
    pc.import(&hub);
    laptop.import(&hub);
    [hub, pc, laptop]
}

/// What alice or root may do at a machine that has not heard of her removal.
const MEANWHILE: [fn(&Machine); 6] = [
    |pc| pc.enroll(By::Alice, Touchpad, "pad", 150),
    |pc| pc.enroll(By::Alice, Mouse, "another mouse", 900),
    |pc| pc.enroll(By::Alice, Mouse, "mouse", 900),
    |pc| pc.enroll(By::Root, Stick, "stick", u64::from(u32::MAX)),
    |pc| pc.new_codes(900),
    |pc| {
        pc.enroll(By::Alice, Touchpad, "pad", 900);
        pc.new_codes(900);
        pc.remove_device(Mouse);
    },
];

#[test]
fn a_removed_user_goes_with_all_that_was_added_meanwhile_whichever_machine_hears_first() {
    for act in MEANWHILE {
        for gathers_first in [false, true] {
            let [hub, pc, laptop] = in_step();
            act(&pc);
            let stale = pc.export();
            hub.remove(200);
            laptop.import(&pc);
            if gathers_first {
                hub.import(&pc);
            }
            assert!(matches!(pc.import(&hub)[..], [Change::RemovedUser]));
            laptop.import(&pc);
            for machine in [&hub, &laptop] {
                machine.try_import(&stale, NO_CODES).unwrap();
            }
            assert!([hub, pc, laptop].iter().all(|one| !one.is_enrolled()));
        }
    }
}

#[test]
fn someone_who_enrolls_again_keeps_nothing_from_before_the_removal() {
    for act in MEANWHILE {
        for by in [By::Root, By::Alice] {
            let [hub, pc, _] = in_step();
            act(&pc);
            hub.remove(200);
            hub.enroll(by, Mouse, "mouse", 50);
            pc.import(&hub);
            hub.import(&pc);
            assert_eq!([hub.dates(), pc.dates()], [[50]; 2]);
            assert!(hub.sheet().is_some() && pc.sheet() == hub.sheet());
        }
    }
}

#[test]
fn a_removal_from_format_2_reaches_as_far_and_spares_what_came_after_it() {
    let [hub, pc, _] = in_step();
    for date in [300, 400] {
        pc.enroll(By::Alice, Touchpad, "pad", date - 1);
        hub.remove(200);
        for removal in &mut hub.removals.borrow_mut().removed {
            (removal.generation, removal.date) = (None, None);
        }
        hub.enroll(By::Root, Mouse, "mouse", date);
        hub.import(&pc);
        pc.import(&hub);
        assert_eq!([hub.dates(), pc.dates()], [[date]; 2]);
    }
}

#[test]
fn removing_someone_on_every_machine_does_not_undo_their_new_enrollment() {
    let [hub, pc, _] = in_step();
    pc.enroll(By::Alice, Touchpad, "pad", 150);
    hub.remove(200);
    hub.enroll(By::Root, Mouse, "mouse", 300);
    pc.remove(400);
    hub.import(&pc);
    pc.import(&hub);
    assert_eq!([hub.dates(), pc.dates()], [[300]; 2]);
}

#[test]
fn a_user_whose_enrollment_was_damaged_is_removed_everywhere_all_the_same() {
    let [hub, pc, laptop] = in_step();
    for machine in [&hub, &laptop] {
        machine.world.spoil("enrollment", Cause::Damaged);
    }
    hub.remove(200);
    for machine in [pc, laptop] {
        machine.import(&hub);
        assert!(!machine.is_enrolled());
    }
}

#[test]
fn what_never_met_the_removed_enrollment_goes_only_if_it_is_older_and_she_is_still_gone() {
    for (date, is_back, is_kept) in [(150, false, false), (250, false, true), (150, true, true)] {
        let [hub, _, laptop] = Machine::three();
        hub.enroll(By::Root, Mouse, "mouse", 100);
        laptop.enroll(By::Root, Touchpad, "pad", date);
        hub.remove(200);
        if is_back {
            hub.enroll(By::Root, Mouse, "mouse", 300);
        }
        laptop.import(&hub);
        hub.import(&laptop);
        assert_eq!(laptop.dates().contains(&date), is_kept);
        assert_eq!(hub.dates(), laptop.dates());
    }
}

#[test]
fn a_removed_device_goes_even_where_it_was_enrolled_again_meanwhile() {
    let [hub, pc, _] = in_step();
    hub.enroll(By::Root, Touchpad, "pad", 110);
    pc.import(&hub);
    pc.enroll(By::Alice, Touchpad, "pad", 300);
    pc.enroll(By::Alice, Stick, "stick", 310);
    hub.remove_device(Touchpad);
    hub.import(&pc);
    pc.import(&hub);
    assert_eq!([hub.dates(), pc.dates()], [[100, 310]; 2]);
    pc.enroll(By::Alice, Touchpad, "pad", 400);
    hub.import(&pc);
    assert_eq!(hub.dates(), [100, 400, 310]);
}

#[test]
fn removing_devices_never_leaves_only_the_password() {
    let [hub, pc, _] = in_step();
    hub.enroll(By::Root, Touchpad, "pad", 110);
    pc.import(&hub);
    hub.remove_device(Touchpad);
    pc.remove_device(Mouse);
    let changes = pc.import(&hub);
    assert!(matches!(
        changes[..],
        [_, Change::NotRemoved(Error::LastDevice)]
    ));
    assert!(pc.dates() == [110] && pc.sheet().is_some());
}

#[test]
fn what_root_brings_back_stays_though_another_machine_removes_it_later() {
    let [hub, pc, _] = in_step();
    pc.enroll(By::Alice, Touchpad, "pad", 150);
    hub.remove(200);
    let removal = hub.export();
    hub.try_import(&pc.export(), REPLACE).unwrap();
    pc.try_import(&removal, NO_CODES).unwrap();
    hub.import(&pc);
    pc.import(&hub);
    assert_eq!([hub.dates(), pc.dates()], [[101, 151]; 2]);
}

#[test]
fn roots_enrollment_ousts_all_that_only_a_password_made_whatever_its_date_or_pointer() {
    let rivals = [(Mouse, "mouse"), (Mouse, "another"), (Touchpad, "pad")];
    for ((kind, pointer), date) in rivals.into_iter().flat_map(|one| [(one, 50), (one, 200)]) {
        let [hub, pc, laptop] = Machine::three();
        hub.enroll(By::Root, Mouse, "mouse", 100);
        pc.enroll(By::Alice, kind, pointer, date);
        laptop.import(&pc);
        pc.enroll(By::Alice, Stick, "stick", 300);
        laptop.new_codes(400);
        let is_foreign = |change: &Change| matches!(change, Change::LeftOut(_, Error::Foreign));
        assert!(hub.import(&pc).iter().all(is_foreign));
        assert!(matches!(pc.import(&hub)[0], Change::Ousted));
        pc.import(&laptop);
        laptop.import(&pc);
        for machine in [pc, laptop] {
            assert_eq!((machine.dates(), machine.sheet()), (vec![100], hub.sheet()));
        }
    }
}

#[test]
fn root_adding_a_device_ousts_nothing_that_root_had_before_them() {
    let [hub, pc, _] = Machine::three();
    pc.enroll(By::Alice, Touchpad, "pad", 100);
    hub.import(&pc);
    hub.enroll(By::Root, Mouse, "mouse", 200);
    pc.import(&hub);
    assert_eq!((pc.dates(), pc.sheet()), (vec![200, 100], hub.sheet()));
}

#[test]
fn of_two_that_replaced_the_same_enrollment_roots_wins_over_a_later_one_of_the_password() {
    let [hub, pc, _] = Machine::three();
    pc.enroll(By::Alice, Mouse, "mouse", 100);
    hub.import(&pc);
    hub.enroll(By::Root, Mouse, "mouse", 200);
    pc.enroll(By::Alice, Mouse, "mouse", 300);
    assert!(matches!(
        hub.import(&pc)[0],
        Change::Merged(_, Merged::Unchanged)
    ));
    pc.import(&hub);
    assert_eq!(pc.dates(), [200]);
}

#[test]
fn what_root_has_vouched_for_with_replace_is_taken_by_every_machine() {
    let [hub, pc, laptop] = Machine::three();
    hub.enroll(By::Root, Mouse, "mouse", 100);
    pc.import(&hub);
    let stale = hub.export();
    laptop.enroll(By::Alice, Touchpad, "pad", 200);
    hub.try_import(&laptop.export(), REPLACE).unwrap();
    for machine in [pc, laptop] {
        machine.import(&hub);
        machine.try_import(&stale, NO_CODES).unwrap();
        assert_eq!(machine.dates(), [100, 200]);
    }
}

#[test]
fn an_import_that_is_cut_short_leaves_a_template_and_the_next_one_finishes_it() {
    for (was_removed, is_back) in [(true, true), (true, false), (false, true)] {
        for call in 0.. {
            let [hub, pc, _] = Machine::three();
            pc.enroll(By::Alice, Touchpad, "pad", 100);
            if was_removed {
                hub.import(&pc);
                hub.remove(200);
            }
            pc.enroll(By::Alice, Stick, "stick", 150);
            if is_back {
                hub.enroll(By::Root, Mouse, "mouse", 300);
            }
            let store = &pc.world.store;
            store.calls.set(0);
            store.failing.set(Failing::From(call));
            drop(pc.try_import(&hub.export(), NO_CODES));
            let was_cut = store.calls.get() > call;
            assert!(!is_back || !pc.dates().is_empty());
            store.failing.set(Failing::Never);
            hub.import(&pc);
            pc.import(&hub);
            assert_eq!(hub.dates(), Vec::from_iter(is_back.then_some(300)));
            assert_eq!((pc.dates(), pc.sheet()), (hub.dates(), hub.sheet()));
            assert_eq!(pc.is_enrolled(), is_back);
            if !was_cut {
                break;
            }
        }
    }
}
