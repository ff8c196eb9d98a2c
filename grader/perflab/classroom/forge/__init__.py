"""Answers students on GitHub, GitLab or Gitea: a status on each commit, and one issue."""
