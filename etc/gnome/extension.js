// gdm's greeter starts its dialog afresh whenever its console returns, which throws away the login
// that the task on a spare console belongs to. This extension lets that one login go on.
//
// It decides nothing: PAM's verdict is still the only way in.

import Gio from 'gi://Gio';
import GLib from 'gi://GLib';

import {InjectionManager} from 'resource:///org/gnome/shell/extensions/extension.js';
import {AuthPromptStatus} from 'resource:///org/gnome/shell/gdm/authPrompt.js';
import {LoginDialog} from 'resource:///org/gnome/shell/gdm/loginDialog.js';

const ON_RETURN = '_loginScreenSessionActivated';
// By this link mousedyn-auth knows that no second password will come, and leaves no ticket for one.
// It leads to this process, so that it is void once the greeter has ended in any way.
const SIGN = `${GLib.get_user_runtime_dir()}/mousedyn-greeter`;

export default class {
    #injections = new InjectionManager();

    enable() {
        const underWay = AuthPromptStatus.VERIFICATION_IN_PROGRESS;
        if (!LoginDialog.prototype[ON_RETURN] || underWay === undefined)
            throw new Error('this greeter works in a way that is not known');
        this.#injections.overrideMethod(LoginDialog.prototype, ON_RETURN, restart => function (...rest) {
            // A login that has ended is cleared away as usual, also one that has succeeded.
            if (this._authPrompt.verificationStatus !== underWay)
                restart.apply(this, rest);
        });
        GLib.unlink(SIGN);
        Gio.File.new_for_path(SIGN).make_symbolic_link(`/proc/${GLib.file_read_link('/proc/self')}`, null);
    }

    disable() {
        GLib.unlink(SIGN);
        this.#injections.clear();
    }
}
