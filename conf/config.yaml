# The defaults of every suite. Each file of dataset/ is added as sources.NAME, each file of method/
# as methods.NAME and each file of tuned/ as tuned.NAME; then come the suite and the overrides.
title: ???
note: ""
seeds: 3
device: auto
only:
  experiments: []
  datasets: []
  methods: []
  seeds: []
experiments: {}
claims: {}
