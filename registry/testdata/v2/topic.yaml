type: topic
tokenizer: unicode
topics: 3
use_time: true
