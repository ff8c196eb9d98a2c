"""`site` and `experiment`: the MkDocs site, and the measurements that its chapters quote."""
