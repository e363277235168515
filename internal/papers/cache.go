package main

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/affect/affect/emotion"
)

// run names one training and its test.
type run struct {
	Data  string `json:"data"`
	Entry string `json:"entry"`
	Seed  int    `json:"seed"`
}

// cache is a file with a line for each finished run.
type cache struct {
	path    string
	metrics map[run]emotion.Metrics
}

type line struct {
	Run     run             `json:"run"`
	Metrics emotion.Metrics `json:"metrics"`
}

func openCache(path string) (*cache, error) {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	c := &cache{path, map[run]emotion.Metrics{}}
	for text := range bytes.Lines(text) {
		var l line
		if err := json.Unmarshal(text, &l); err != nil {
			return nil, fmt.Errorf("%s: the line %.60q: %w", path, text, err)
		}
		c.metrics[l.Run] = l.Metrics
	}
	return c, os.MkdirAll(filepath.Dir(path), 0o777)
}

func (c *cache) add(r run, metrics emotion.Metrics) error {
	c.metrics[r] = metrics
	text, err := json.Marshal(line{r, metrics})
	if err != nil {
		return err
	}
	file, err := os.OpenFile(c.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(append(text, '\n'))
	return errors.Join(err, file.Close())
}

// seeds returns the results that an entry has.
func (c *cache) seeds(data, entry string) (results []emotion.Metrics) {
	for seed := 1; seed <= mostSeeds; seed++ {
		if metrics, ok := c.metrics[run{data, entry, seed}]; ok {
			results = append(results, metrics)
		}
	}
	return results
}
