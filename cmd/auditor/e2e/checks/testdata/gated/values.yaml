# Whether an uninstall leaves a claim and a hook behind.
leaky: false
