# A job outlives two failed workers.
restart-strategy.type: fixed-delay
restart-strategy.fixed-delay.attempts: 2
jobmanager.execution.failover-strategy: full
# A busy machine may be slow to answer.
heartbeat.timeout: 600000
pekko.ask.timeout: 600 s
