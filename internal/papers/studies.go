package main

import "github.com/affect/affect/emotion"

// study is one paper's comparison on one data set.
type study struct {
	Title   string
	data    string // a folder with train.jsonl.gz and test.jsonl.gz, or with folds, all.jsonl.gz
	folds   int
	Metrics []metric // the first judges the claims
	entries []entry
	claims  []claim
}

// entry is a row of a table.
type entry struct {
	name, preset string
	set          []string
	slow         bool // a run takes over five minutes of a core, so it has one seed
}

// claim is what a paper finds: that one entry beats each of some others.
type claim struct {
	winner string
	losers []string
}

type metric struct {
	Name string
	of   func(emotion.Metrics) float64
}

var (
	accuracy = metric{"Accuracy", func(m emotion.Metrics) float64 { return m.Accuracy }}
	mrr      = metric{"MRR", func(m emotion.Metrics) float64 { return m.MRR }}
	macroF1  = metric{"Macro-F1", func(m emotion.Metrics) float64 { return m.Macro.F1 }}
	rmse     = metric{"RMSE", func(m emotion.Metrics) float64 { return *m.RMSE }}
	ndcg1    = metric{"NDCG@1", func(m emotion.Metrics) float64 { return m.NDCGAt[0] }}
	ndcg3    = metric{"NDCG@3", func(m emotion.Metrics) float64 { return m.NDCGAt[2] }}
)

func preset(name string) entry { return variant("`"+name+"`", name) }

func variant(name, preset string, set ...string) entry {
	return entry{name: name, preset: preset, set: set}
}

func slow(e entry) entry {
	e.slow = true
	return e
}

// classic is `ngram` as papers have it: TF-IDF, with no letters, skips or rules.
func classic(name string, set ...string) entry {
	plain := []string{"weighting=tfidf", "skip=0", "characters=0", "ending=0", "negation=off", "contrast=1", "ordinal=false", "fields=[text]"}
	return variant(name, "ngram", append(plain, set...)...)
}

func beats(winner string, losers ...string) claim { return claim{winner, losers} }

// studies lists the comparisons, the cheapest first.
func studies() []study {
	const articleOnly = "sources=[{type: article, sentence: cnn, document: {type: lstm, bidirectional: true, dropout: 0.4}}]"
	svm := classic("SVM", "loss=hinge")
	return []study{
		btmese("Sina news", "sina-news"),
		btmese("Facebook news", "fb-news"),
		{
			Title: "Bi-HSNN on NEmo", data: "nemo", Metrics: []metric{accuracy, mrr},
			entries: []entry{
				preset("bi-hsnn"),
				variant("comment and article", "bi-hsnn", articleOnly),
				variant("comment and votes", "bi-hsnn", "sources=[votes]"),
				variant("article and votes", "bi-hsnn", "sentence=none", "document=none"),
				variant("comment alone", "bi-hsnn", "sources=[]"),
				variant("article alone", "bi-hsnn", "sentence=none", "document=none", articleOnly),
				variant("votes alone", "bi-hsnn", "sentence=none", "document=none", "sources=[votes]"),
				classic("SVM with all sources", "loss=hinge", "fields=[text, article, votes]"), preset("mcm"),
				svm, preset("textcnn"), preset("bilstm"), preset("cm"), preset("we"), preset("rpwm"), preset("majority"),
			},
			claims: []claim{
				beats("`bi-hsnn`", "comment and article", "comment and votes", "article and votes", "comment alone", "SVM with all sources", "`mcm`"),
				beats("comment alone", "SVM", "`textcnn`", "`bilstm`", "`cm`", "`we`", "`rpwm`"),
			},
		},
		{
			Title: "GGBA on ECISA", data: "ecisa", Metrics: []metric{macroF1},
			entries: []entry{
				preset("ggba"), preset("gcnn-gru"), preset("gru"), preset("lstm"), preset("textcnn"), preset("gcnn"), preset("drnn"),
				slow(variant("BERT", "transformer", "sources=[]", "text.encoder=hf:google-bert/bert-base-chinese")), preset("majority"),
			},
			claims: []claim{
				beats("`ggba`", "`gcnn-gru`", "`gru`", "`lstm`", "`textcnn`", "`gcnn`", "`drnn`"),
				beats("`gcnn-gru`", "`gru`"), beats("BERT", "`ggba`"),
			},
		},
		pmiRAE("MR, in ten folds", "mr", 10, func(e entry) entry { return e }),
		pmiRAE("IMDB", "imdb", 0, slow),
		{
			Title: "UP-HNN on IMDB ratings", data: "imdb-users", Metrics: []metric{accuracy, rmse},
			entries: []entry{
				slow(preset("up-hnn")), slow(preset("nsc-upa")), preset("upnn"), preset("jmars"),
				slow(preset("hnn")), slow(preset("nsc")), preset("paragraph-vector"), preset("sswe-svm"), svm, preset("majority"),
			},
			claims: []claim{
				beats("`up-hnn`", "`hnn`", "`nsc-upa`", "`upnn`", "`jmars`"), beats("`hnn`", "`nsc`", "SVM"),
				beats("`nsc`", "`paragraph-vector`", "`sswe-svm`"), beats("SVM", "`majority`"),
			},
		},
	}
}

func btmese(title, data string) study {
	return study{
		Title: "BTMESE on " + title, data: data, Metrics: []metric{ndcg1, ndcg3},
		entries: []entry{
			preset("btmese"), variant("with the paper's flat prior", "btmese", "bigrams=flat", "beta=0.01"),
			preset("etot"), preset("etm"), classic("maximum entropy", "words=1"), preset("rpwm"), preset("majority"),
		},
		claims: []claim{beats("`btmese`", "`etot`", "`etm`", "maximum entropy")},
	}
}

func pmiRAE(title, data string, folds int, pace func(entry) entry) study {
	const paper = "with the paper's lexicon and trees"
	return study{
		Title: "PMI-RAE on " + title, data: data, folds: folds, Metrics: []metric{accuracy},
		entries: []entry{
			pace(preset("pmi-rae")), pace(variant(paper, "pmi-rae", "sentence.labels=false", "sentence.clauses=false")),
			pace(preset("rae")), pace(preset("lstm")), classic("SVM", "loss=hinge"), preset("mlp"), preset("naive-bayes"), preset("majority"),
		},
		claims: []claim{beats("`pmi-rae`", "`rae`", "`lstm`", "SVM", "`mlp`", "`naive-bayes`")},
	}
}
