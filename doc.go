// Package affect finds the emotion and sentiment of Chinese and English text, on a CPU
// and in pure Go. This package holds only this overview; the work is in those below it.
//
// A ready model answers with no training:
//
//	p, err := pretrained.Predict(ctx, "房间太小了") // p.Label is "negative"
//
// To train on your own file, save the model and use it:
//
//	set, err := dataset.Read(ctx, "reviews.csv", dataset.Options{})
//	model, err := auto.Fit(ctx, set.Examples, emotion.Training{})
//	err = registry.SaveFile("reviews.affect", model)
//	p, err := model.Predict(ctx, emotion.Document{Text: "Quiet and clean"})
//
// # Where to look
//
//   - [github.com/affect/affect/emotion] has the vocabulary: documents, models,
//     predictions, metrics, and the interfaces of parts.
//   - [github.com/affect/affect/pretrained] has the ready models.
//   - [github.com/affect/affect/auto] chooses and blends models for your data.
//   - [github.com/affect/affect/registry] names parts and presets, and saves and loads models.
//   - [github.com/affect/affect/transformer] runs and fine-tunes BERT and its kin.
//   - [github.com/affect/affect/distill] teaches a small network what a large model knows.
//   - [github.com/affect/affect/dataset] reads CSV, Excel, JSON and other files.
//   - [github.com/affect/affect/report] and [github.com/affect/affect/aspects] turn a file into findings.
//   - [github.com/affect/affect/labeling] and [github.com/affect/affect/compare] help to mend labels and to pick a model.
//   - [github.com/affect/affect/embeddings], [github.com/affect/affect/lexicon] and
//     [github.com/affect/affect/topics] learn word vectors, lexicons and topics.
//   - [github.com/affect/affect/nn] and [github.com/affect/affect/emotiontest]
//     are for writing and testing parts of your own.
//
// The manual is in the repository's doc folder, and the command is cmd/affect.
package affect
