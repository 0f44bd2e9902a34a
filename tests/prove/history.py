"""Commits in a scratch project, for `understudy pr` to compare."""

import subprocess


def git(root, *words):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *words], cwd=root, check=True, capture_output=True, text=True).stdout


def commit(project, files):
    """Writes each file, or removes it if its text is None."""
    if not (project.root / ".git").exists():
        git(project.root, "init", "-q", "-b", "main")
    for name, text in files.items():
        if text is None:
            (project.root / name).unlink()
        else:
            project.write(name, text)
    git(project.root, "add", "-A")
    git(project.root, "commit", "-q", "-m", "change")
