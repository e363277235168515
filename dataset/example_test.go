package dataset_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
)

func ExampleReadFrom() {
	file := strings.NewReader("Hotel reviews\n\n评论;Rating;Date\n房间太小了;2.0;2012年3月1日\nQuiet, clean;5;2012/3/2\n")
	set, err := dataset.ReadFrom(context.Background(), file, "reviews.csv", dataset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for i, e := range set.Examples {
		fmt.Println(set.Positions[i], e.Label, e.Time.Format("2 Jan"), e.Text)
	}
	// Output:
	// reviews.csv:4 2 1 Mar 房间太小了
	// reviews.csv:5 5 2 Mar Quiet, clean
}

func ExampleWriter() {
	w, err := dataset.NewWriter(os.Stdout, dataset.Output{Format: dataset.JSONL, Labels: []string{"joy", "anger"}, Carry: true})
	if err != nil {
		log.Fatal(err)
	}
	for row, err := range dataset.RowsFrom(strings.NewReader("id,text,shop\n7,Lovely,north\n"), "stdin", dataset.Options{}) {
		if err != nil {
			log.Fatal(err)
		}
		// A model's Predict(ctx, row.Document) gives this.
		p := emotion.Prediction{Label: "joy", Scores: map[string]float64{"joy": 0.9, "anger": 0.1}}
		if err := w.Write(dataset.Result{Row: row, Prediction: p}); err != nil {
			log.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"id":"7","label":"joy","scores":{"joy":0.9,"anger":0.1},"text":"Lovely","shop":"north"}
}
