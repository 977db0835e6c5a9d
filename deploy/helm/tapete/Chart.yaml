apiVersion: v2
name: tapete
description: An event-sourced back end for card, board and bingo games played for coins
type: application
version: 0.2.0
appVersion: "0.2.0"
kubeVersion: ">=1.30.0-0"
