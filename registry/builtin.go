package registry

import (
	"github.com/affect/affect/blend"
	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/linear"
	"github.com/affect/affect/tokenize"
	"github.com/affect/affect/topics"
	"github.com/affect/affect/transformer"
)

// The built-in parts, by kind and name.
func init() {
	Register[emotion.Family]("network", emotion.Network{})
	Register[emotion.Family]("blend", blend.Blend{})
	Register[emotion.WordVectors]("table", embeddings.Table{})
	for name, encoder := range map[string]emotion.SentenceEncoder{
		"pool": encoders.Pool{}, "cnn": encoders.CNN{}, "conv": encoders.Conv{}, "lstm": encoders.LSTM{},
		"gru": encoders.GRU{}, "stack": encoders.Stack{}, "rae": encoders.RAE{}, "summary": encoders.Summary{},
	} {
		Register[emotion.SentenceEncoder](name, encoder)
		Register[emotion.DocumentEncoder](name, encoder)
	}
	Register[emotion.SentenceEncoder]("pmi-rae", encoders.PMIRAE{})
	Register[emotion.SentenceEncoder]("personal", encoders.Personal{})
	Register[emotion.SentenceEncoder]("jmars", encoders.JMARS{})
	Register[emotion.TextEncoder]("transformer", transformer.Encoder{})
	Register[emotion.SideSource]("article", fusion.Article{})
	Register[emotion.SideSource]("context", fusion.Context{})
	Register[emotion.SideSource]("votes", fusion.Votes{})
	Register[emotion.SideSource]("user", fusion.User{})
	Register[emotion.SideSource]("product", fusion.Product{})
	Register[emotion.SideSource]("category", fusion.Category{})
	Register[emotion.SideSource]("number", fusion.Number{})
	Register[emotion.SideSource]("lexicon", fusion.Lexicon{})
	Register[emotion.SideSource]("ngram", linear.Source{})
	Register[emotion.SideSource]("topics", fusion.Topics{})
	Register[emotion.SideSource]("paragraph", embeddings.Paragraph{})
	Register[emotion.Classifier]("softmax", fusion.Softmax{})
	Register[emotion.Classifier]("svm", fusion.SVM{})

	Register[emotion.Tokenizer]("unicode", tokenize.Unicode{})
	Register[emotion.Tokenizer]("whitespace", tokenize.Whitespace{})
	Register[emotion.Tokenizer]("words", tokenize.Words{})
	Register[emotion.Tokenizer]("learned", tokenize.Learned{})

	Register[emotion.Family]("ngram", linear.NGram{})
	Register[emotion.Family]("word-emotion", linear.WordEmotion{})
	Register[emotion.Family]("naive-bayes", linear.NaiveBayes{})
	Register[emotion.Family]("majority", linear.Majority{})
	Register[emotion.Family]("topic", topics.Learner{})
}
