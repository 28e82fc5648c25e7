"""The regression gate: compares two trees and gives the one verdict."""
