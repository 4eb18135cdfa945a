defaults: [graphs, ultrametric, images, _self_]

title: Both papers
note: >-
  The graphs, ultrametric and images suites in one report. The HGCAE paper's cells are single runs,
  each made after a search, so means over seeds tend to lie below them. The image experiments that
  start from pixels run on Tiny-ImageNet stand-ins, with smaller networks than the paper's.

# The graph experiments keep their own suite's number of seeds.
experiments:
  link_prediction: &five {seeds: 5}
  node_clustering: *five
  link_prediction_trees: *five
  one_hot_trees: *five
  ablation: *five
  flat_control: *five
  two_dimensions: *five
  hierarchy: *five
