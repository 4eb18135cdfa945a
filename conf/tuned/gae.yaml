# A step samples 10,000 edges, where GAE's paper takes all. These graphs have ten times as many,
# and their validation scores still rise after 200 steps.
links:
  blogcatalog: {max_epochs: 800}
  amazon_photo: {max_epochs: 800}
