from reasoner.cli.command import main

main()
