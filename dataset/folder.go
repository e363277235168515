package dataset

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/affect/affect/dataset/textfile"
	"github.com/affect/affect/emotion"
)

// unlabeledFolder is where the IMDB set keeps its reviews without labels.
const unlabeledFolder = "unsup"

// openFolder reads a text from each file, labelled by the folder it is in. Files
// beside those folders, such as a README, count only if there are no folders.
func openFolder(root string, o Options, p purpose) (source, error) {
	ids, labels, err := listFolder(root)
	if err != nil {
		return source{}, err
	}
	if len(labels) > 0 {
		ids = nil
	}
	for _, label := range labels {
		if label == unlabeledFolder && p == learning && !o.Unlabeled {
			continue
		}
		files, folders, err := listFolder(filepath.Join(root, label))
		if err != nil {
			return source{}, err
		}
		if len(folders) > 0 {
			return source{}, fmt.Errorf("%s holds folders, not just the texts of a label; name the folder whose folders are the labels",
				textfile.Quote(label))
		}
		for _, file := range files {
			ids = append(ids, label+"/"+file)
		}
	}
	return source{fixed: true, next: func() (record, error) {
		if len(ids) == 0 {
			return record{}, io.EOF
		}
		id := ids[0]
		ids = ids[1:]
		position := Position{File: filepath.Join(root, id)}
		if formatByName(id) != "" {
			return record{}, textfile.At(position, errors.New("a file of many rows, where one text was expected; name the file, not its folder"))
		}
		text, err := readText(position.File, o.Encoding)
		if errors.Is(err, textfile.ErrEncoding) {
			return record{}, textfile.At(position, err)
		} else if err != nil {
			return record{}, textfile.BadRow(position, err)
		}
		label := path.Dir(id)
		if label == "." || label == unlabeledFolder {
			label = ""
		}
		columns := []Column{{Name: "id", Value: id}, {Name: "text", Value: text}, {Name: "label", Value: label}}
		return record{Position: position, columns: columns}, nil
	}}, nil
}

// listFolder gives sorted names, without what file managers leave behind.
func listFolder(folder string) (files, folders []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		name, kind := entry.Name(), entry.Type()
		if strings.HasPrefix(name, ".") || name == "__MACOSX" || name == "Thumbs.db" || name == "desktop.ini" {
			continue
		}
		if !utf8.ValidString(name) {
			return nil, nil, fmt.Errorf("the name %s is not UTF-8; rename it", textfile.Quote(name))
		}
		if kind&os.ModeSymlink != 0 {
			target, err := os.Stat(filepath.Join(folder, name))
			if err != nil {
				return nil, nil, err
			}
			kind = target.Mode()
		}
		if kind.IsDir() {
			folders = append(folders, name)
		} else if kind.IsRegular() {
			files = append(files, name)
		}
	}
	return files, folders, err
}

func readText(path, encoding string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	r, err := textfile.Open(file, path, encoding)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.LimitReader(r, emotion.MaxTextBytes+1))
	switch {
	case err != nil:
		return "", err
	case len(text) > emotion.MaxTextBytes:
		return "", fmt.Errorf("the text is over the limit of %d bytes", emotion.MaxTextBytes)
	case !utf8.Valid(text):
		return "", textfile.ErrEncoding
	}
	return strings.TrimSpace(strings.ReplaceAll(string(text), "\r\n", "\n")), nil
}
