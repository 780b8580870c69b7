from autograder.commands.cli import main

main()
