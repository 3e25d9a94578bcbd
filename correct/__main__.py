from correct.cli import main

main()
