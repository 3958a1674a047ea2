module github.com/cldoctor/cldoctor

go 1.26.0
