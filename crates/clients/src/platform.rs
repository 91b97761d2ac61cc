//! All of this crate's code that is compiled for one system only.

pub(crate) use own::{set_user_path, user_path};

use crate::System;

pub(crate) const SYSTEM: System = match (cfg!(windows), cfg!(target_os = "macos")) {
    (true, _) => System::Windows,
    (_, true) => System::MacOs,
    _ => System::Linux,
};

#[cfg(windows)]
mod own {
    use std::io;

    use windows_sys::Win32::UI::WindowsAndMessaging::{
        HWND_BROADCAST, SMTO_ABORTIFHUNG, SendMessageTimeoutW, WM_SETTINGCHANGE,
    };
    use winreg::RegKey;
    use winreg::enums::{HKEY_CURRENT_USER, REG_EXPAND_SZ};
    use winreg::types::ToRegValue;

    fn environment() -> io::Result<RegKey> {
        Ok(RegKey::predef(HKEY_CURRENT_USER).create_subkey("Environment")?.0)
    }

    /// As it is stored, with its `%VARIABLES%`.
    pub(crate) fn user_path() -> io::Result<String> {
        match environment()?.get_value("Path") {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
            result => result,
        }
    }

    pub(crate) fn set_user_path(path: &str) -> io::Result<()> {
        let mut value = path.to_reg_value();
        value.vtype = REG_EXPAND_SZ;
        environment()?.set_raw_value("Path", &value)?;
        let (topic, no_result) = (windows_sys::w!("Environment") as isize, std::ptr::null_mut());
        // SAFETY: the text is static, and the result may be null. Explorer then reads the value again.
        unsafe {
            SendMessageTimeoutW(
                HWND_BROADCAST,
                WM_SETTINGCHANGE,
                0,
                topic,
                SMTO_ABORTIFHUNG,
                2_000,
                no_result,
            )
        };
        Ok(())
    }
}

#[cfg(not(windows))]
mod own {
    use std::io;

    pub(crate) fn user_path() -> io::Result<String> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(crate) fn set_user_path(_: &str) -> io::Result<()> {
        user_path().map(drop)
    }
}
