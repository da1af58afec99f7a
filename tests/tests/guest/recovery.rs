//! Recovery codes and the menu, on a real screen.

use mousedyn_model::device::Kind;
use mousedyn_tests::people;

use crate::machine::{AUTH_ERR, Machine, SUCCESS};

#[test]
fn a_code_admits_with_no_mouse_and_the_old_codes_last_until_y_confirms_new_ones() {
    const CODES: &str = "I have written them down";
    let mut machine = Machine::enrolled(&[Kind::Mouse]);
    let code = machine.codes[0].to_uppercase();
    machine.password("alice");
    machine.give_code(&code);
    machine.answer("You are in", "2");
    machine.wait_for(CODES);
    machine.type_text("\n");
    assert!(machine.try_code(1).ends_with(SUCCESS));
    machine.key(&["esc"]);
    machine.wait_for("You are in");
    assert!(machine.try_code(2).ends_with(SUCCESS));

    machine.type_text("2");
    let new = people::codes(&machine.wait_for(CODES));
    machine.confirm(CODES);
    machine.pass_menu();
    assert!(machine.try_code(3).ends_with(AUTH_ERR));
    machine.codes = new;
    assert!(machine.try_code(0).ends_with(SUCCESS));
}
