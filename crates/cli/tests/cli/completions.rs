//! `atrx completions`.

use crate::support::Project;

#[test]
fn every_shell_gets_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        Project::new()
            .run(&format!("completions {shell}"))
            .exits(0)
            .says("scan-skill")
            .says("watch");
    }
    Project::new().run("completions dos").exits(2).says("bash");
}

#[cfg(unix)]
#[test]
fn bash_completes_a_flag() {
    let script = Project::new().run("completions bash").exits(0).stdout
        + "COMP_WORDS=(atrx test --wa) COMP_CWORD=2; _atrx atrx --wa test; echo \"${COMPREPLY[@]}\"";
    assert_cmd::Command::new("bash")
        .write_stdin(script)
        .assert()
        .stdout("--watch\n");
}
