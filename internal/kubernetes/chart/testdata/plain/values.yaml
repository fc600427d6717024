greeting: hello
count: 1
dropped: still here
token: ""
random: false
keep: false
