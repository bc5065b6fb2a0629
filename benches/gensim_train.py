"""gensim at its fastest, as one process: CORPUS OUTPUT OPTIONS_AS_JSON."""

import json
import sys

from gensim.models import Word2Vec

corpus, output, options = sys.argv[1:]
model = Word2Vec(corpus_file=corpus, **json.loads(options))
model.wv.save_word2vec_format(output, binary=True)
