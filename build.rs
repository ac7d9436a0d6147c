//! Gives the Windows executable its icon, and the name that the firewall asks about.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=assets/icon.ico");
    if std::env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return Ok(());
    }
    let mut resource = winresource::WindowsResource::new();
    resource.set_icon("assets/icon.ico").set("FileDescription", "Net Worm Race").set("ProductName", "Net Worm Race");
    resource.compile()
}
