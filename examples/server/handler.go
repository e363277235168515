package main

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"time"
	"unicode/utf8"

	"github.com/affect/affect/emotion"
)

const (
	maxBodyBytes = 1 << 20
	maxDocuments = 1000
)

type answer struct {
	ID     string             `json:"id,omitempty"`
	Label  string             `json:"label"`
	Labels []string           `json:"labels,omitempty"`
	Scores map[string]float64 `json:"scores"`
}

// newHandler answers a JSON list of documents with a list of answers. All
// requests share the one model, which needs no lock.
func newHandler(model emotion.Model, timeout time.Duration) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /predict", func(w http.ResponseWriter, r *http.Request) {
		docs, err := readDocuments(http.MaxBytesReader(w, r.Body, maxBodyBytes))
		if errors.As(err, new(*http.MaxBytesError)) {
			http.Error(w, fmt.Sprintf("the body is over %d bytes", maxBodyBytes), http.StatusRequestEntityTooLarge)
			return
		} else if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), timeout)
		defer cancel()
		predictions, err := model.PredictBatch(ctx, docs)
		switch {
		case err == nil:
			writeAnswers(w, docs, predictions)
		case ctx.Err() != nil:
			http.Error(w, "predicting took too long", http.StatusServiceUnavailable)
		case errors.As(err, new(*emotion.DocumentError)):
			http.Error(w, err.Error(), http.StatusBadRequest)
		default:
			log.Print(err)
			http.Error(w, "predicting failed", http.StatusInternalServerError)
		}
	})
	return mux
}

var reading = json.JoinOptions(
	json.MatchCaseInsensitiveNames(true),
	json.RejectUnknownMembers(true), // a misspelled "text" would read as an empty one
	jsontext.AllowInvalidUTF8(true), // JavaScript that cuts a text short can leave half an emoji
)

func readDocuments(r io.Reader) ([]emotion.Document, error) {
	body, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	var items []jsontext.Value
	if !utf8.Valid(body) || json.Unmarshal(body, &items, reading) != nil {
		return nil, errors.New(`send a JSON list in UTF-8, such as [{"text": "..."}]`)
	}
	if len(items) > maxDocuments {
		return nil, fmt.Errorf("there are %d documents; the limit is %d", len(items), maxDocuments)
	}
	docs := make([]emotion.Document, len(items))
	for i, item := range items {
		err := json.Unmarshal(item, &docs[i], reading)
		if bad, ok := errors.AsType[*json.SemanticError](err); ok && errors.Is(err, json.ErrUnknownName) {
			err = fmt.Errorf("unknown field %q", bad.JSONPointer.LastToken())
		}
		if err != nil {
			return nil, &emotion.DocumentError{Index: i, Err: err}
		}
	}
	return docs, nil
}

func writeAnswers(w http.ResponseWriter, docs []emotion.Document, predictions []emotion.Prediction) {
	answers := make([]answer, len(docs))
	for i, p := range predictions {
		answers[i] = answer{docs[i].ID, p.Label, p.Labels, p.Scores}
	}
	w.Header().Set("Content-Type", "application/json")
	if err := json.MarshalWrite(w, answers, json.Deterministic(true)); err != nil {
		log.Print(err)
	}
}
