vars:
  # The project's own environment if there is one, else the active one.
  - run: PATH=".venv/bin:$PATH" python -P -m pairrank.pipeline

stages:
  fetch:
    foreach: ${pairs}
    do:
      cmd: ${run} fetch ${key}
      params: [data, 'datasets.${dataset}', 'pairs.${key}']
      deps: [corpus, pipeline/run.py, pipeline/fetch.py]
      outs:
        # Links to the inputs, so that a change to one of them is seen.
        - outputs/${dataset}/inputs/${key}:
            cache: false

  prepare:
    foreach: ${pairs}
    do:
      cmd: ${run} prepare ${key}
      params: [seed, prepare]
      deps:
        - corpus
        - training/word_alignment.py
        - embeddings/lexicon.py
        - embeddings/products.py
        - embeddings/similarity.py
        - pipeline/run.py
        - pipeline/prepare.py
        - outputs/${dataset}/inputs/${key}/corpus
        - outputs/${dataset}/inputs/${key}/dictionary
        - outputs/${dataset}/inputs/${key}/test_dictionary
      outs:
        - outputs/${dataset}/splits/${key}
        - outputs/${dataset}/dictionaries/${key}

  embed:
    foreach: ${pairs}
    do:
      cmd: ${run} embed ${key}
      params: [seed, embed]
      deps:
        - corpus
        - embeddings/vectors.py
        - pipeline/run.py
        - pipeline/embed.py
        - outputs/${dataset}/inputs/${key}/vectors
        - outputs/${dataset}/splits/${key}
      outs:
        - outputs/${dataset}/vectors/${key}

  align:
    foreach: ${pairs}
    do:
      cmd: ${run} align ${key}
      params: [seed, align]
      deps:
        - corpus
        - embeddings
        - pipeline/run.py
        - pipeline/align.py
        - outputs/${dataset}/vectors/${key}
        - outputs/${dataset}/dictionaries/${key}
      outs:
        - outputs/${dataset}/alignments/${key}

  tag:
    foreach: ${pairs}
    do:
      cmd: ${run} tag ${key}
      deps:
        - corpus
        - pipeline/run.py
        - pipeline/tag.py
        - outputs/${dataset}/inputs/${key}/taggers
        - outputs/${dataset}/splits/${key}
      outs:
        - outputs/${dataset}/tags/${key}

  assemble:
    foreach: ${pairs}
    do:
      cmd: ${run} assemble ${key}
      params: [featurize.soft_matching]
      deps:
        - corpus
        - embeddings
        - features
        - ranking/saved.py
        - pipeline/run.py
        - pipeline/assemble.py
        - outputs/${dataset}/inputs/${key}/taggers
        - outputs/${dataset}/splits/${key}
        - outputs/${dataset}/vectors/${key}
        - outputs/${dataset}/alignments/${key}
        - outputs/${dataset}/tags/${key}
      outs:
        - outputs/${dataset}/featurizers/${key}

  featurize:
    cmd: ${run} featurize ${train_on}
    params:
      - seed
      - featurize.close_wrong_pairs
      - featurize.random_wrong_pairs
      - featurize.drawn_from
      - featurize.hard_candidates
      - evaluate.queries
    deps:
      - corpus
      - embeddings
      - features
      - ranking
      - evaluation/metrics.py
      - evaluation/retrieval.py
      - training/negatives.py
      - pipeline/run.py
      - pipeline/stored.py
      - pipeline/featurize.py
      - outputs/${dataset}/splits/${train_on}
      - outputs/${dataset}/tags/${train_on}
      - outputs/${dataset}/featurizers/${train_on}
    outs:
      - outputs/${dataset}/features

  select:
    foreach: ${classifiers}
    do:
      cmd: ${run} select ${key}
      params: [seed, select, 'classifiers.${key}.settings', 'classifiers.${key}.selection']
      deps:
        - corpus
        - embeddings
        - features
        - ranking
        - evaluation/metrics.py
        - training/classifiers.py
        - training/selection.py
        - pipeline/run.py
        - pipeline/stored.py
        - pipeline/select.py
        - outputs/${dataset}/features
      outs:
        - outputs/${dataset}/selections/${key}.json

  train:
    foreach: ${classifiers}
    do:
      cmd: ${run} train ${key}
      params: [seed, 'classifiers.${key}.settings', 'classifiers.${key}.grid']
      deps:
        - corpus
        - embeddings
        - features
        - ranking
        - evaluation/metrics.py
        - training/classifiers.py
        - training/selection.py
        - pipeline/run.py
        - pipeline/stored.py
        - pipeline/train.py
        - outputs/${dataset}/features
        - outputs/${dataset}/selections/${key}.json
      outs:
        - outputs/${dataset}/classifiers/${key}

  validate:
    cmd: ${run} validate ${train_on}
    params: [evaluate.queries, classifiers]
    deps:
      - corpus
      - embeddings
      - features
      - ranking
      - evaluation/metrics.py
      - evaluation/retrieval.py
      - pipeline/run.py
      - pipeline/stored.py
      - pipeline/validate.py
      - outputs/${dataset}/splits/${train_on}
      - outputs/${dataset}/tags/${train_on}
      - outputs/${dataset}/featurizers/${train_on}
      - outputs/${dataset}/classifiers
    outs:
      - outputs/${dataset}/results/valid.json

  evaluate:
    foreach: ${pairs}
    do:
      cmd: ${run} evaluate ${key}
      params: [seed, evaluate]
      deps:
        - corpus
        - embeddings
        - features
        - ranking
        - evaluation/metrics.py
        - evaluation/retrieval.py
        - training/classifiers.py
        - pipeline/run.py
        - pipeline/stored.py
        - pipeline/evaluate.py
        - outputs/${dataset}/splits/${key}
        - outputs/${dataset}/tags/${key}
        - outputs/${dataset}/featurizers/${key}
        - outputs/${dataset}/features
        - outputs/${dataset}/classifiers
        - outputs/${dataset}/results/valid.json
      outs:
        - outputs/${dataset}/results/${key}.json
        - outputs/${dataset}/models/${key}

  report:
    cmd: ${run} report ${train_on}
    params: [seed, pairs, classifiers]
    deps:
      - corpus
      - embeddings
      - features
      - evaluation
      - pipeline/run.py
      - pipeline/report.py
      - outputs/${dataset}/splits
      - outputs/${dataset}/dictionaries
      - outputs/${dataset}/alignments
      - outputs/${dataset}/selections
      - outputs/${dataset}/results
    outs:
      - reports/${dataset}/README.md:
          cache: false
      - reports/${dataset}/plots:
          cache: false
    metrics:
      - reports/${dataset}/metrics.json:
          cache: false

  compare:
    foreach: ${compare}
    do:
      cmd: ${run} compare ${item}
      params: [seed, pairs, 'encoders.${item}']
      deps:
        - corpus
        - embeddings
        - features
        - ranking
        - evaluation
        - training
        - pipeline/run.py
        - pipeline/compare.py
        - outputs/${dataset}/splits
        - outputs/${dataset}/alignments
        - outputs/${dataset}/models
      outs:
        - outputs/${dataset}/comparisons/${item}.json

  report_comparison:
    foreach: ${compare}
    do:
      cmd: ${run} report_comparison ${item}
      deps:
        - corpus
        - embeddings
        - features
        - ranking
        - evaluation
        - pipeline/run.py
        - pipeline/report_comparison.py
        - outputs/${dataset}/comparisons/${item}.json
      outs:
        - reports/${dataset}/${item}/README.md:
            cache: false
        - reports/${dataset}/${item}/accuracy_and_speed.png:
            cache: false
      metrics:
        - reports/${dataset}/${item}/metrics.json:
            cache: false

plots:
  - Forward selection, study features:
      x: features
      y:
        reports/${dataset}/plots/selection_study.csv: [naive_bayes, logistic_regression, xgboost, mlp]
      y_label: validation MAP
  - Forward selection, full features:
      x: features
      y:
        reports/${dataset}/plots/selection_full.csv: [naive_bayes, logistic_regression, xgboost, mlp]
      y_label: validation MAP
  - Test MAP by language:
      template: bar_horizontal
      x: map
      y:
        reports/${dataset}/plots/map_by_language.csv: ranker
