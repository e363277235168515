package main

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// run names one training and its test.
type run struct {
	Data  string `json:"data"`
	Entry string `json:"entry"`
	Seed  int    `json:"seed"`
}

// result is what a run measured.
type result struct {
	Run     run                `json:",embed"`
	Rows    int                `json:"rows"` // of the test
	Figures map[string]float64 `json:"figures"`
}

// results is a file with a line for each finished run.
type results struct {
	path string
	of   map[run]result
}

func openResults(path string) (*results, error) {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	all := &results{path, map[run]result{}}
	for line := range bytes.Lines(text) {
		var r result
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, fmt.Errorf("%s: the line %.60q: %w", path, line, err)
		}
		all.of[r.Run] = r
	}
	return all, nil
}

func (all *results) add(r result) error {
	all.of[r.Run] = r
	text, err := json.Marshal(r, json.Deterministic(true))
	if err != nil {
		return err
	}
	file, err := os.OpenFile(all.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(append(text, '\n'))
	return errors.Join(err, file.Close())
}

// seeds returns the results that an entry has.
func (all *results) seeds(data, entry string) (found []result) {
	for seed := 1; seed <= mostSeeds; seed++ {
		if r, ok := all.of[run{data, entry, seed}]; ok {
			found = append(found, r)
		}
	}
	return found
}
