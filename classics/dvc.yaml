# `make classics` runs these. They stand apart so that `dvc repro` in the root does not need their corpora.
vars:
  - run: PATH=".venv/bin:$PATH" python -P -m pairrank.pipeline

stages:
  translate:
    wdir: ..
    cmd: ${run} translate
    params: [seed, classics/params.yaml: [translator, lsi.lines, lsi.test]]
    deps:
      - corpus
      - embeddings/transformer.py
      - embeddings/translator.py
      - pipeline/run.py
      - pipeline/translate.py
      - ${corpora}/hansard
    outs:
      - outputs/classics/translations.en
      - outputs/classics/translations.fr

  lsi:
    wdir: ..
    cmd: ${run} classic lsi
    params: [seed, classics/params.yaml: [lsi]]
    deps:
      - corpus
      - embeddings
      - evaluation/tables.py
      - evaluation/classics/common.py
      - evaluation/classics/lsi.py
      - pipeline/run.py
      - pipeline/classic.py
      - ${corpora}/hansard
      - outputs/classics/translations.fr
    outs:
      - outputs/classics/lsi.json

  mds:
    wdir: ..
    cmd: ${run} classic mds
    params: [seed, classics/params.yaml: [mds]]
    deps:
      - corpus
      - embeddings
      - evaluation/tables.py
      - evaluation/classics/common.py
      - evaluation/classics/mds.py
      - pipeline/run.py
      - pipeline/classic.py
      - ${corpora}/bible
    outs:
      - outputs/classics/mds.json

  cca:
    wdir: ..
    cmd: ${run} classic cca
    params: [seed, classics/params.yaml: [cca]]
    deps:
      - corpus
      - embeddings
      - features
      - ranking
      - evaluation/tables.py
      - evaluation/classics/common.py
      - evaluation/metrics.py
      - evaluation/retrieval.py
      - evaluation/filtering.py
      - evaluation/spoilers.py
      - evaluation/classics/cca.py
      - pipeline/run.py
      - pipeline/classic.py
      - ${corpora}/dgt
      - ${corpora}/dictionaries
    outs:
      - outputs/classics/cca.json

  topics:
    wdir: ..
    cmd: ${run} classic topics
    params: [seed, classics/params.yaml: [topics]]
    deps:
      - corpus
      - embeddings
      - features
      - ranking
      - evaluation/tables.py
      - evaluation/classics/common.py
      - evaluation/metrics.py
      - evaluation/classics/topics.py
      - pipeline/run.py
      - pipeline/classic.py
      - ${corpora}/topics
    outs:
      - outputs/classics/topics.json

  documents:
    wdir: ..
    cmd: ${run} classic documents
    params: [seed, classics/params.yaml: [documents]]
    deps:
      - corpus
      - embeddings
      - features
      - ranking
      - evaluation/tables.py
      - evaluation/document_task.py
      - evaluation/metrics.py
      - evaluation/classics/documents.py
      - pipeline/run.py
      - pipeline/classic.py
      - ${corpora}/xquad
      - ${corpora}/europarl/en-fr
    outs:
      - outputs/classics/documents.json

  report:
    foreach: [lsi, mds, cca, topics, documents]
    do:
      wdir: ..
      cmd: ${run} report_classic ${item}
      params: [seed]
      deps:
        - corpus
        - evaluation
        - pipeline/run.py
        - pipeline/report_classic.py
        - outputs/classics/${item}.json
      outs:
        - reports/classics/${item}:
            cache: false
