module github.com/affect/affect/pretrained/train

go 1.27.0

require (
	github.com/go-ego/gse v1.3.4
	github.com/affect/affect v0.0.0
	gonum.org/v1/gonum v0.18.0
)

require (
	github.com/KimMachineGun/automemlimit v1.0.2 // indirect
	github.com/clipperhouse/uax29/v2 v2.7.1 // indirect
	github.com/klauspost/compress v1.21.0 // indirect
	github.com/nlpodyssey/safetensors v0.0.0-20250209183917-bfb01cc25f7c // indirect
	github.com/pbnjay/memory v0.0.0-20210728143218-7b4eea64cf58 // indirect
	github.com/stretchr/testify v1.11.1 // indirect
	github.com/vcaesar/cedar v0.50.1 // indirect
	github.com/xuri/nfp v0.0.2-0.20250530014748-2ddeb826f9a9 // indirect
	go.yaml.in/yaml/v3 v3.0.6 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/text v0.45.0 // indirect
	golang.org/x/tools v0.53.0 // indirect
)

replace github.com/affect/affect => ../..
