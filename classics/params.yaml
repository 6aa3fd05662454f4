# docs/classics.md explains these. `make classics` sets the folder of the corpora.
corpora: data
# A T5 model, or a file with a French line for each one of outputs/classics/translations.en.
translator: google-t5/t5-small
lsi: {lines: 8, train: 982, test: 1500, stem_length: 6, dimensions: [50, 100, 200, 300, 500, 750, 982]}
mds:
  draws: 100
  sought: 30
  anchors: 30
  dimensions: [2, 5, 10, 20, 30]
  books: [2, 5, 10, 20, 30, 35]
  chapters: [5, 25, 75, 175]
  parts: [2, 5, 10, 20, 30]
cca:
  languages: [en, de, el, es, fi, fr, it, pl]
  stem_length: 6
  dimensions: [50, 100, 200, 400]
  ridges: [1, 3, 10]
  examples: [article, committee, decision, market, measures, products, protection]
topics:
  languages: [en, de, es, fr, it, pl]
  stem_length: 5
  draws: 5
  dimensions: [100, 250, 500, 1000, 2500, 5000, 10000, 100000]
documents: {languages: [de, zh, es, el], queries: 1000, speeches: 5000}
