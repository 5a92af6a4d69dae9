# edition names the settings, so that each upgrade replaces them.
edition: one
password: placeholder
# broken adds a ConfigMap that is applied, and a Service that the server refuses.
broken: false
