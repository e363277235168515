package topics_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/topics"
)

func Example() {
	var articles []emotion.Example
	for day := 1; day <= 20; day++ {
		place := []string{"north", "south"}[day%2]
		articles = append(articles,
			emotion.Example{
				Text: "Flood warning as the river rises. A flood warning closes roads in the " + place,
				Time: time.Date(2024, time.March, day, 0, 0, 0, 0, time.UTC), Votes: map[string]float64{"sad": 40, "love": 2}},
			emotion.Example{
				Text: "Panda cub born at the zoo. Crowds greet the panda cub in the " + place,
				Time: time.Date(2024, time.August, day, 0, 0, 0, 0, time.UTC), Votes: map[string]float64{"sad": 1, "love": 90}})
	}
	ctx := context.Background()
	model, err := topics.Learner{Topics: 2}.Fit(ctx, articles, emotion.Training{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	inside, err := topics.Of(model)
	if err != nil {
		log.Fatal(err)
	}

	doc := emotion.Document{Text: "The zoo has a new panda"}
	prediction, _ := model.Predict(ctx, doc)
	readings, _ := inside.Read(ctx, []emotion.Document{doc})
	fmt.Println(prediction.Label, "in", readings[0].Time.Month())
	for _, topic := range inside.Topics(1) {
		if readings[0].Mix[topic.ID] > 0.5 {
			fmt.Println("about:", topic.Phrases[0].Text)
		}
	}
	// Output:
	// love in August
	// about: panda cub
}
