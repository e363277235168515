# RPWM: the emotions of LDA topics, learned most from the texts on which readers agree
type: topic
tokenizer: words
bigrams: none
vote_weight: 0
time_weight: 0
min_share: 0
consensus: true
