"""What reviewers do beyond one verdict: audits, queues, gold that grows, and sharing."""
