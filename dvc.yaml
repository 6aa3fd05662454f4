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
      - evaluation/filtering.py
      - evaluation/spoilers.py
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
      - evaluation/filtering.py
      - evaluation/spoilers.py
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
        - evaluation/filtering.py
        - evaluation/spoilers.py
        - training/classifiers.py
        - pipeline/run.py
        - pipeline/stored.py
        - pipeline/finalists.py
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

  rank_by_spaces:
    foreach: ${pairs}
    do:
      cmd: ${run} rank_by_spaces ${key}
      params: [seed, evaluate.queries]
      deps:
        - corpus
        - embeddings
        - features
        - ranking
        - evaluation/metrics.py
        - evaluation/retrieval.py
        - evaluation/filtering.py
        - evaluation/spoilers.py
        - training/spaces.py
        - pipeline/run.py
        - pipeline/rank_by_spaces.py
        - outputs/${dataset}/splits/${key}
      outs:
        - outputs/${dataset}/results/${key}.spaces.json

  search_documents:
    cmd: ${run} search_documents ${train_on}
    params: [seed]
    deps:
      - corpus
      - embeddings
      - features
      - ranking
      - evaluation/document_task.py
      - evaluation/metrics.py
      - evaluation/retrieval.py
      - evaluation/filtering.py
      - evaluation/spoilers.py
      - training/classifiers.py
      - pipeline/run.py
      - pipeline/stored.py
      - pipeline/finalists.py
      - pipeline/search_documents.py
      - outputs/${dataset}/splits/${train_on}
      - outputs/${dataset}/models/${train_on}
      - outputs/${dataset}/classifiers
      - outputs/${dataset}/results/valid.json
    outs:
      - outputs/${dataset}/results/documents.json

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

  gather_tests:
    foreach: ${compare}
    do:
      cmd: ${run} gather_tests ${item}
      params: [data, pairs, near_misses.further_tests]
      deps:
        - corpus
        - pipeline/run.py
        - pipeline/gather_tests.py
        - outputs/${dataset}/splits
      outs:
        - outputs/${dataset}/near_miss_tests/${item}

  spoil:
    foreach: ${compare}
    do:
      cmd: ${run} spoil ${item}
      params: [seed, 'encoders.${item}', near_misses.of_each_kind, near_misses.encoded_of_each_kind]
      deps:
        - corpus
        - embeddings
        - features
        - ranking
        - evaluation
        - pipeline/run.py
        - pipeline/spoil.py
        - outputs/${dataset}/near_miss_tests/${item}
      outs:
        - outputs/${dataset}/near_misses/${item}/filtering.json

  mine:
    foreach: ${compare}
    do:
      cmd: ${run} mine ${item}
      params: [pairs, 'encoders.${item}', near_misses.mined_shares]
      deps:
        - corpus
        - embeddings
        - features
        - ranking
        - evaluation
        - training
        - pipeline/run.py
        - pipeline/mine.py
        - outputs/${dataset}/splits
      outs:
        - outputs/${dataset}/near_misses/${item}/mining.json

  train_on_noise:
    foreach: ${compare}
    do:
      cmd: ${run} train_on_noise ${item}
      params: [seed, train_on, near_misses.of_each_kind, near_misses.wrong_in_training]
      deps:
        - corpus
        - embeddings
        - features
        - ranking
        - evaluation
        - training
        - pipeline/run.py
        - pipeline/train_on_noise.py
        - outputs/${dataset}/splits/${train_on}
      outs:
        - outputs/${dataset}/near_misses/${item}/noisy_training.json

  report_near_misses:
    foreach: ${compare}
    do:
      cmd: ${run} report_near_misses ${item}
      params: [seed, 'encoders.${item}', near_misses]
      deps:
        - corpus
        - evaluation
        - pipeline/run.py
        - pipeline/report_near_misses.py
        - outputs/${dataset}/near_misses/${item}
      outs:
        - reports/${dataset}/${item}/near_misses.md:
            cache: false
      metrics:
        - reports/${dataset}/${item}/near_misses.json:
            cache: false

  list_candidates:
    foreach: ${transformers}
    do:
      cmd: ${run} list_candidates ${item}
      params: [seed, train_on, pairs, 'transformer.budgets.${item}.lists']
      deps:
        - corpus
        - embeddings
        - features
        - ranking
        - evaluation/metrics.py
        - evaluation/retrieval.py
        - evaluation/filtering.py
        - evaluation/spoilers.py
        - training/negatives.py
        - pipeline/run.py
        - pipeline/stored.py
        - pipeline/list_candidates.py
        - outputs/${dataset}/splits
        - outputs/${dataset}/tags
        - outputs/${dataset}/featurizers
        - outputs/${dataset}/features/train_lists.npy
      outs:
        - outputs/${dataset}/lists/${item}

  fine_tune:
    matrix:
      budget: ${transformers}
      model: [weighted, downsampled]
    cmd: ${run} fine_tune ${item.budget} ${item.model}
    params:
      - seed
      - transformer.name
      - transformer.budgets.${item.budget}.max_tokens
      - transformer.budgets.${item.budget}.schedule
    deps:
      - corpus
      - embeddings/transformer.py
      - ranking/cross_encoder.py
      - training/fine_tuning.py
      - pipeline/run.py
      - pipeline/fine_tune.py
      - outputs/${dataset}/splits/${train_on}
      - outputs/${dataset}/lists/${item.budget}/train.npy
    outs:
      - outputs/${dataset}/cross_encoders/${item.budget}/${item.model}
      - outputs/${dataset}/fine_tuning/${item.budget}/${item.model}.json
    plots:
      - reports/${dataset}/transformers/${item.budget}/loss_${item.model}.csv:
          cache: false
          x: step
          y: loss

  rank_by_cross_encoder:
    matrix:
      budget: ${transformers}
      model: [weighted, downsampled]
    cmd: ${run} rank_by_cross_encoder ${item.budget} ${item.model}
    deps:
      - corpus
      - embeddings
      - features
      - ranking
      - evaluation/lists.py
      - evaluation/metrics.py
      - evaluation/retrieval.py
      - evaluation/filtering.py
      - evaluation/spoilers.py
      - pipeline/run.py
      - pipeline/listed.py
      - pipeline/rank_by_cross_encoder.py
      - outputs/${dataset}/splits
      - outputs/${dataset}/lists/${item.budget}
      - outputs/${dataset}/cross_encoders/${item.budget}/${item.model}
    outs:
      - outputs/${dataset}/list_ranks/${item.budget}/${item.model}.json

  rank_untrained:
    foreach: ${transformers}
    do:
      cmd: ${run} rank_by_cross_encoder ${item} untrained
      params: [seed, train_on, transformer.name, 'transformer.budgets.${item}.max_tokens']
      deps:
        - corpus
        - embeddings
        - features
        - ranking
        - evaluation/lists.py
        - evaluation/metrics.py
        - evaluation/retrieval.py
        - evaluation/filtering.py
        - evaluation/spoilers.py
        - pipeline/run.py
        - pipeline/listed.py
        - pipeline/rank_by_cross_encoder.py
        - outputs/${dataset}/splits
        - outputs/${dataset}/lists/${item}
      outs:
        - outputs/${dataset}/list_ranks/${item}/untrained.json

  rank_by_layers:
    foreach: ${transformers}
    do:
      cmd: ${run} rank_by_layers ${item}
      params:
        - transformer.name
        - transformer.budgets.${item}.max_tokens
        - transformer.budgets.${item}.sentences_for_mean
      deps:
        - corpus
        - embeddings
        - features
        - ranking
        - evaluation/lists.py
        - evaluation/metrics.py
        - evaluation/retrieval.py
        - evaluation/filtering.py
        - evaluation/spoilers.py
        - pipeline/run.py
        - pipeline/listed.py
        - pipeline/rank_by_layers.py
        - outputs/${dataset}/splits
        - outputs/${dataset}/lists/${item}
      outs:
        - outputs/${dataset}/list_ranks/${item}/layers.json

  rank_cheaply:
    foreach: ${transformers}
    do:
      cmd: ${run} rank_cheaply ${item}
      params: [seed]
      deps:
        - corpus
        - embeddings
        - features
        - ranking
        - evaluation/lists.py
        - evaluation/metrics.py
        - evaluation/retrieval.py
        - evaluation/filtering.py
        - evaluation/spoilers.py
        - training/classifiers.py
        - pipeline/run.py
        - pipeline/stored.py
        - pipeline/finalists.py
        - pipeline/listed.py
        - pipeline/rank_cheaply.py
        - outputs/${dataset}/splits
        - outputs/${dataset}/tags
        - outputs/${dataset}/featurizers
        - outputs/${dataset}/features
        - outputs/${dataset}/classifiers
        - outputs/${dataset}/results/valid.json
        - outputs/${dataset}/lists/${item}
      outs:
        - outputs/${dataset}/list_ranks/${item}/cheap.json

  report_transformers:
    foreach: ${transformers}
    do:
      cmd: ${run} report_transformers ${item}
      params: [seed, train_on, transformer.name, 'transformer.budgets.${item}']
      deps:
        - corpus
        - evaluation
        - pipeline/run.py
        - pipeline/report_transformers.py
        - outputs/${dataset}/fine_tuning/${item}
        - outputs/${dataset}/list_ranks/${item}
      outs:
        - reports/${dataset}/transformers/${item}/README.md:
            cache: false
        - reports/${dataset}/transformers/${item}/loss.png:
            cache: false
      metrics:
        - reports/${dataset}/transformers/${item}/metrics.json:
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
