//! What the allow-list makes of plain commands.

use super::allow_list::{AllowList, parse_entry};
use super::words;
use crate::policy::Category::{self, Interpreter, Metacharacter, NotAllowlisted, Unparseable};

/// `entries` are separated by commas.
pub(super) fn list(entries: &str) -> AllowList {
    let entries = entries.split(',').map(|entry| parse_entry(entry).unwrap());
    AllowList {
        entries: entries.collect(),
        refused: Vec::new(),
        allows_compound: false,
    }
}

fn broad() -> AllowList {
    list(
        "ls,grep,git status,git commit,sh,bash,ksh,python3,python3.12,node,perl,awk,deno,\
         venv/bin/python,sudo,xargs,timeout,nice,find,command,exec,builtin,eval,trap,.,printf,test,\
         [,export,watch,doas id -u",
    )
}

/// Each line of `lines` is a command.
fn expect(expected: Option<Category>, lines: &str) {
    let list = broad();
    for line in lines.lines() {
        let refusal = list.check_line(line).err();
        let category = refusal.as_ref().map(|refusal| refusal.category);
        assert_eq!(category, expected, "{line}: {refusal:?}");
    }
}

#[test]
fn ordinary_commands_pass() {
    expect(
        None,
        r#"'git'   "status" -s
        l\s a#b HEAD~1 stash@{0} \* '$(id)' "a$" "done!" "\$x" é ''
        git commit -m 'one; two'
        grep -e x f
        grep -E "a$|b$\|(c$)" "$/" "5$, $'" a$/ [ HEAD@{1}..HEAD@{2}
        [ -f a ]
        /usr/bin/ls
        FOO='a b' NODE_ENV=test ls
        /usr/bin/env -u FOO -- LANG=C ls
        python3 -u script.py -c x
        python3 -m pytest -c setup.cfg
        python3 --version
        bash -euo pipefail /home/dev/build.sh -c
        node app.js -e x
        awk -F: -f sum.awk data
        deno test
        python3 code/main.py
        ksh build.sh a
        printf '%-8s %3d%%\n' name 5 other -1
        test 1 -lt 2 -a -f 'a[b]'
        find . -exec test -f {} \;
        sudo -u web timeout -s KILL 5 nice -n5 git status
        xargs -0 -I{} grep x {}
        xargs python3 script.py
        find . -name '*.rs' -exec grep x {} + -exec ls {} \;
        command -v curl
        doas id -u"#,
    );
}

#[test]
fn a_backslash_joins_lines() {
    let words = words::split("l\\\ns \\\n \\\n-l \"a\\\nb\" 'c\\\nd' \\\n").unwrap();
    let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
    assert_eq!(texts, ["ls", "-l", "ab", "c\\\nd"]);
}

#[test]
fn shell_syntax_is_refused() {
    expect(
        Some(Metacharacter),
        r#"ls; ls
        ls &
        ls | ls
        ls 2>x
        ls <(ls)
        ls `ls`
        ls "$(ls)"
        ls $'a'
        ls $"a"
        ls *
        ls [a]
        ls {a,b}
        ls {1..3}
        ls {a},b}
        ls {a,{b}}
        ls "$=a"
        ls "$[1]"
        ls ~
        ls a=b:~
        ls #a
        ls "!!"
        ! ls
        coproc ls"#,
    );
    for line in [
        "ls\nls",
        "ls\r",
        "ls \\\\\nls",
        "ls \\\n#a",
        "ls $\\\na",
        "ls \"$\\\n(ls)\"",
    ] {
        let refusal = broad().check_line(line).unwrap_err();
        assert_eq!(refusal.category, Metacharacter, "{line}");
    }
}

#[test]
fn other_programs_are_refused() {
    expect(
        Some(NotAllowlisted),
        r#"git push
        git statusx
        'git status'
        ./ls
        /tmp/ls
        /usr/bin/../../tmp/ls
        ./env ls
        env
        FOO=bar
        "FOO"=bar ls
        FOO+=bar ls
        PATH=. ls
        BASH_ENV=x ls
        GIT_PAGER=x git status
        env 'LD_PRELOAD=x' ls
        env -S 'ls'
        env -u PATH ls
        export PATH=.
        sudo curl
        sudo -u ls curl
        sudo -s ls
        sudo PATH=. ls
        nohup ls
        timeout ls curl
        exec -a x ls
        command curl
        doas id
        xargs
        xargs git
        xargs env
        xargs sudo
        xargs find .
        xargs -I status git status
        xargs -I ls ls
        find . -exec curl {} \;
        find . -exec {} \;
        find . -exec ls \; -ok curl \;
        find . -fprintf -exec ls -exec curl \;
        find . -execdir venv/bin/python /a.py \;"#,
    );
}

#[test]
fn scripts_that_come_with_the_call_are_refused() {
    expect(
        Some(Interpreter),
        r#"bash -lc ls
        zsh -c ls
        bash +c ls
        bash -oc errexit ls
        bash -o errexit -c ls
        sh
        sh -s a
        sh //dev/./stdin
        sh ../../proc/self/fd/0
        python3 -
        python3 -i a.py
        python3.12 -Bcpass
        python3 -W ignore -c pass
        python3 -m timeit pass
        venv/bin/python -c pass
        node --eval=1
        node --import data:text/javascript,1 a.js
        perl -lne 1
        perl -Mx a.pl
        awk 1
        deno eval 1
        env A=b sudo sh -c ls
        xargs sh
        find . -exec sh {} \;
        builtin eval ls
        trap ls EXIT
        . a.sh
        printf -v a b
        test -v a
        python3 -m doctest notes.txt
        python3 /usr/lib/python3.11/timeit.py pass
        python3 __pycache__/timeit.cpython-311.pyc pass
        python3 /usr/lib/python3.11/asyncio/./__main__.py
        python3 /usr/bin/pdb3 -c x a.py
        ksh 'touch x'
        ksh eval ls
        ksh './a.sh;id'
        printf '%s %d' a 'b[$(id)]'
        printf -- '%*s' PATH=1 a
        printf '%s%d' a 1 b c
        printf %n PATH
        test -t 'a[$(id)]'
        test 'a[$(id)]' -eq 1
        watch ls"#,
    );
}

#[test]
fn broken_commands_are_refused() {
    expect(
        Some(Unparseable),
        "ls 'a\nls \"a\nls \\\n \nls '\0'\nls \x1b",
    );
    expect(Some(Unparseable), &format!("{}ls", "env ".repeat(10_000)));
}

#[test]
fn split_commands_have_no_syntax() {
    let category = |words: &[&str]| {
        broad()
            .check_with_arguments("", words)
            .err()
            .map(|refusal| refusal.category)
    };
    assert_eq!(category(&["ls", "*", "a;b"]), None);
    assert_eq!(category(&["bash", "-lc", "ls"]), Some(Interpreter));
    assert_eq!(category(&["A=b", "ls"]), Some(NotAllowlisted));
    assert_eq!(category(&[]), Some(Unparseable));
}
