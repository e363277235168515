//go:build cgo

package emotiontest

import _ "github.com/affect/affect/tokenize/jieba"
