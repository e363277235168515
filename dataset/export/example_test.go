package export_test

import (
	"os"
	"strings"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/dataset/export"
	"github.com/affect/affect/emotion"
)

func ExampleWriter() {
	w, err := export.NewWriter(os.Stdout, export.Options{Format: export.JSONL, Labels: []string{"joy", "anger"}, Carry: true})
	if err != nil {
		panic(err)
	}
	defer w.Discard()
	for row, err := range dataset.RowsFrom(strings.NewReader("id,text,shop\n7,Lovely,north\n"), "stdin", dataset.Options{}) {
		if err != nil {
			panic(err)
		}
		// A model's Predict(ctx, row.Document) gives this.
		p := emotion.Prediction{Label: "joy", Scores: map[string]float64{"joy": 0.9, "anger": 0.1}}
		if err := w.Write(export.Result{Row: row, Prediction: p}); err != nil {
			panic(err)
		}
	}
	if err := w.Close(); err != nil {
		panic(err)
	}
	// Output:
	// {"id":"7","label":"joy","scores":{"joy":0.9,"anger":0.1},"text":"Lovely","shop":"north"}
}
