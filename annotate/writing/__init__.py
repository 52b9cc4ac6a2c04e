"""Writing pairs: a premise, and a hypothesis for each label."""
