package dataset_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/affect/affect/dataset"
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
