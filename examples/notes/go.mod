module app.example/notes

go 1.26
